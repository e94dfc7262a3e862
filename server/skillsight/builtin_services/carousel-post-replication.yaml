title: Carousel post
summary: Writes a carousel post that follows the structure of one you admire, in new words.
category: Social
outputHint: The text and a picture brief for each slide, three cover lines, and a caption. No images.
slotSchema:
  - key: reference_post
    label: Reference post
    type: textarea
    required: true
    placeholder: Paste its text, slide by slide
  - key: delivery_mode
    label: Length
    type: enum
    required: true
    defaultValue: one_to_one
    options:
      - {value: one_to_one, label: As many slides as the reference}
      - {value: expand, label: Expand it}
  - key: platform
    label: Platform
    type: platform
    required: true
    defaultValue: xiaohongshu
    options:
      - {value: xiaohongshu, label: Xiaohongshu}
      - {value: douyin, label: Douyin}
      - {value: x, label: X}
      - {value: bilibili, label: Bilibili}
      - {value: general, label: Any platform}
  - key: must_keep
    label: Must keep
    type: textarea
    placeholder: Facts, names or phrases that have to appear exactly
