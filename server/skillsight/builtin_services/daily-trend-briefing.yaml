title: Daily trend briefing
summary: Reports on a schedule what is being discussed in your field.
category: Research
outputHint: Up to five topics, each with its source and why it matters to you.
runnerType: scheduled
defaultExecutorBinding: automation_job
siteCapabilityBinding:
  adapterName: "{platform}/trends"
  slotArgMap: {industry_keywords: keywords, time_window: window}
slotSchema:
  - key: platform
    label: Platform
    type: platform
    required: true
    defaultValue: general
    options:
      - {value: hackernews, label: Hacker News}
      - {value: github, label: GitHub}
      - {value: xiaohongshu, label: Xiaohongshu}
      - {value: douyin, label: Douyin}
      - {value: x, label: X}
      - {value: bilibili, label: Bilibili}
      - {value: general, label: "Any platform, looked up by the agent"}
  - key: industry_keywords
    label: Keywords
    type: textarea
    required: true
    placeholder: ai, chips
  - key: time_window
    label: Time window
    type: text
    required: true
    defaultValue: the last 24 hours
    helpText: For Hacker News and GitHub, a number of hours, days, weeks or months.
  - key: region
    label: Region
    type: region
    defaultValue: global
  - key: schedule_time
    label: Schedule
    type: schedule_time
    defaultValue: daily 09:00
