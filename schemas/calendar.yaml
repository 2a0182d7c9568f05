# Dates of the ISO calendar, as int64. A day is counted from 1970-01-01, and a time is milliseconds from its start.
version: 1
ops:
  - name: day_of_date
    summary: the day that a year, a month and a day of the month stand for
    internal: true
    inputs: [year, month, day]
    # Years start in March here, so that a leap day comes last.
    lower: |
      y = year - (month <= 2)
      365 * y + y // 4 - y // 100 + y // 400 + (153 * ((month + 9) % 12) + 2) // 5 + day - 719469
    examples: ["op(given([2020]), given([2]), given([29]))"]

  - name: date_of_day
    summary: a day's year, month and day of the month
    internal: true
    inputs: [day]
    lower: |
      cycle, of_cycle = (day + 719468) // 146097, (day + 719468) % 146097
      y = (of_cycle - of_cycle // 1460 + of_cycle // 36524 - of_cycle // 146096) // 365
      from_march = of_cycle - (365 * y + y // 4 - y // 100)
      m = (5 * from_march + 2) // 153
      400 * cycle + y + (m >= 10), (m + 2) % 12 + 1, from_march - (153 * m + 2) // 5 + 1
    examples: ["op(given([-1, 18321]))"]

  - name: weekday_of_day
    summary: 1 for a Monday to 7 for a Sunday
    internal: true
    inputs: [day]
    lower: (day + 3) % 7 + 1
    examples: ["op(given([-1, 18321]))"]

  - name: zone_offset
    summary: for each time, the offset that holds since the last change before it
    internal: true
    inputs: [time]
    args:
      changes: ints -- the times of the changes, in order
      offsets: ints -- one for before the first change, and one after each
    lower: take(tensor(offsets), sum_over(tensor(add_axes(time, axes=[1]) >= tensor(changes), "int32"), axes=[1]))
    examples: ["op(given([5, 50]), changes=[10], offsets=[0, 3600000])"]
