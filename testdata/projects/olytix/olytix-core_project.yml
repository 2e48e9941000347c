name: ferry
vars:
  late_minutes: 10
compile:
  cache: true
