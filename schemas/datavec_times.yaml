# DataVec's transforms of times. docs/tables.md describes the key `datavec`.
version: 1
ops:
  - name: datavec_string_to_time
    summary: the local time that the fields of a parsed text stand for, and the rows with no such date
    internal: true
    datavec: StringToTimeTransform
    inputs: [year, month, day, millis, weekday=None]
    args:
      of_year: bool = False -- whether the day is counted from the start of the year
    lower: |
      date = day_of_date(year, month, day)
      next_start = day_of_date(year + 1, month, month) if of_year else day_of_date(year + month // 12, month % 12 + 1, full_like(day, 1))
      moved = date if weekday is None else date + weekday - weekday_of_day(date)
      moved * 86400000 + millis, date >= next_start
    notes:
      - A day of the week that contradicts the date moves it within its week, as in Joda-Time.
    examples:
      - op(given([2020]), given([2]), given([29]), given([0]))

  - name: datavec_time_field
    summary: one of Joda-Time's fields of a local time
    internal: true
    datavec: DeriveColumnsFromTimeTransform
    inputs: [time]
    args:
      field: str
    lower: |
      day, millis = time // 86400000, time % 86400000
      year, month, of_month = date_of_day(day)
      one, hour = full_like(day, 1), millis // 3600000
      thursday = day + 4 - weekday_of_day(day)
      weekyear = date_of_day(thursday)[0]
      fields = [
        ["era", year > 0], ["centuryOfEra", abs(year) // 100], ["year", year], ["yearOfEra", where(year > 0, year, 1 - year)],
        ["yearOfCentury", abs(year) % 100], ["weekyearOfCentury", abs(year) % 100], ["weekyear", weekyear],
        ["weekOfWeekyear", (thursday - day_of_date(weekyear, one, one)) // 7 + 1], ["monthOfYear", month],
        ["dayOfYear", day - day_of_date(year, one, one) + 1], ["dayOfMonth", of_month], ["dayOfWeek", weekday_of_day(day)],
        ["halfdayOfDay", hour // 12], ["hourOfDay", hour], ["hourOfHalfday", hour % 12],
        ["clockhourOfDay", (hour + 23) % 24 + 1], ["clockhourOfHalfday", (hour + 11) % 12 + 1],
        ["minuteOfDay", millis // 60000], ["minuteOfHour", millis // 60000 % 60], ["secondOfDay", millis // 1000],
        ["secondOfMinute", millis // 1000 % 60], ["millisOfDay", millis], ["millisOfSecond", millis % 1000],
      ]
      found = [value for name, value in fields if name == field]
      assert found, f"Joda-Time has no field {field}"
      tensor(found[0], "int32")
    notes:
      - Joda-Time's weekyearOfCentury is that of the calendar year.
    examples:
      - op(given([1500000000000]), field="hourOfDay")

  - name: datavec_time_math
    summary: each time moved, or bounded, by a duration
    internal: true
    datavec: {class: TimeMathOpTransform, reads: {columnName: long}, gives: Time}
    inputs: [x]
    args:
      mathOp: str
      timeQuantity: int
      timeUnit: str
    lower: |
      units = ["NANOSECONDS", "MICROSECONDS", "MILLISECONDS", "SECONDS", "MINUTES", "HOURS", "DAYS"]
      nanos = [n for unit, n in zip(units, [1, 10**3, 10**6, 10**9, 60 * 10**9, 3600 * 10**9, 86400 * 10**9]) if unit == timeUnit]
      assert nanos, f"its timeUnit is {timeUnit}, which is not one of {units}"
      sign = -1 if timeQuantity < 0 else 1
      java_arithmetic(x, tensor(sign * (sign * timeQuantity * nanos[0] // 10**6), "int64"), mathOp=mathOp)
    examples:
      - op(given([1500000000000]), mathOp="Add", timeQuantity=5, timeUnit="HOURS")
