- id: skillsight
  name: skillsight check
  description: Report what keeps agent skills from loading.
  entry: skillsight check
  language: python
  # A finding can come from any file: another copy of a name, a deleted link target, a setting.
  always_run: true
  pass_filenames: false
