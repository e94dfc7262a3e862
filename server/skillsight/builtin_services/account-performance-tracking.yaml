title: Account tracking
summary: Follows accounts on a schedule and reports what changed since last time.
category: Research
outputHint: A table of each account's public figures, the changes, and any alerts.
runnerType: managed
defaultExecutorBinding: automation_job
siteCapabilityBinding:
  adapterName: "{platform}/accounts"
  slotArgMap: {account_list: accounts}
slotSchema:
  - key: platform
    label: Platform
    type: platform
    required: true
    defaultValue: general
    options:
      - {value: github, label: GitHub}
      - {value: xiaohongshu, label: Xiaohongshu}
      - {value: douyin, label: Douyin}
      - {value: x, label: X}
      - {value: bilibili, label: Bilibili}
      - {value: general, label: "Any platform, looked up by the agent"}
  - key: account_list
    label: Accounts
    type: account_list
    required: true
    placeholder: Separate them with commas or line breaks
  - key: report_cadence
    label: Schedule
    type: schedule_time
    defaultValue: daily 10:00
  - key: alert_threshold
    label: Alert when
    type: text
    placeholder: Followers fall by more than 2%
