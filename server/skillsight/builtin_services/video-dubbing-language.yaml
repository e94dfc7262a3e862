title: Dubbing script
summary: Translates what is said in a video into a script that can be spoken in the same time.
category: Video
outputHint: A line-by-line dubbing script, with subtitles if you want them. No audio.
defaultExecutorBinding: agent_turn
usageGuidelines:
  - >-
    You need the words that are spoken. Take them from the notes, or from a transcript that you can
    really open. Without them, say so and ask for a transcript. Never make up what a video says.
  - >-
    Translate for the ear. Each line should take about as long to say as the original, so shorten a
    line before you hurry it.
  - Keep names, numbers and the speaker's register. Replace an idiom or a joke by one that works, and note that you did.
  - >-
    Give a table of time, speaker, original line and dubbed line. Use the transcript's times only; where
    it has none, number the lines.
  - >-
    With `bilingual`, add subtitles in both languages, of at most two lines of 42 characters. With
    `keep_original`, leave the subtitles as they are. With `dub_only`, give none.
  - End with how to say the names, and the lines that a native speaker should check.
slotSchema:
  - key: video_source
    label: Video
    type: url
    required: true
    placeholder: https://
    helpText: Most agents cannot listen to it, so put its transcript in the notes.
  - key: target_language
    label: Target language
    type: text
    required: true
    defaultValue: English
  - key: subtitle_preference
    label: Subtitles
    type: enum
    defaultValue: keep_original
    options:
      - {value: keep_original, label: Keep the original ones}
      - {value: bilingual, label: Both languages}
      - {value: dub_only, label: None}
