title: Short video script
summary: Writes a short video's script on the pattern of a reference video.
category: Video
outputHint: A shot-by-shot script with timings, spoken lines and on-screen text. No video.
defaultExecutorBinding: agent_turn
usageGuidelines:
  - >-
    You cannot watch a video from its address. Use its page or transcript if you can open that, or what
    the notes say of it. With neither, say so in your first line, and write a script on a common
    pattern with marked gaps. Never describe a video that you have not been shown.
  - With `replicate`, keep the reference's beats and length. With `expand`, add up to three beats.
  - Reuse the pattern and none of the lines. Make every change that is asked for under "What to change".
  - Open with a hook of at most three seconds that the video then honours, and offer two other hooks.
  - >-
    Give the script as a table of time, shot, spoken line and on-screen text. Write lines that are easy
    to say, at about two and a half words a second.
  - End with the closing request to the viewer, a caption for the platform, and what to have ready for filming.
slotSchema:
  - key: reference_video
    label: Reference video
    type: url
    required: true
    placeholder: https://
    helpText: Most agents cannot watch it, so put a transcript or a description in the notes.
  - key: script_mode
    label: Length
    type: enum
    required: true
    defaultValue: replicate
    options:
      - {value: replicate, label: The same beats}
      - {value: expand, label: Expand it}
  - key: platform
    label: Platform
    type: platform
    required: true
    defaultValue: douyin
    options:
      - {value: xiaohongshu, label: Xiaohongshu}
      - {value: douyin, label: Douyin}
      - {value: x, label: X}
      - {value: bilibili, label: Bilibili}
      - {value: general, label: Any platform}
  - key: focus_changes
    label: What to change
    type: textarea
    placeholder: Your product, audience or angle
