title: Article to slide outline
summary: Turns an article into the outline of a narrated slide video.
category: Video
outputHint: A timed outline with each slide's headline, visual and narration. No slides.
slotSchema:
  - key: article_source
    label: Article
    type: textarea
    required: true
    placeholder: Paste its text
  - key: target_duration
    label: Duration
    type: text
    required: true
    defaultValue: 60-90 seconds
  - key: platform
    label: Platform
    type: platform
    required: true
    defaultValue: bilibili
    options:
      - {value: xiaohongshu, label: Xiaohongshu}
      - {value: douyin, label: Douyin}
      - {value: x, label: X}
      - {value: bilibili, label: Bilibili}
      - {value: general, label: Any platform}
