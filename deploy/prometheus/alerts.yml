# The label run comes from the targets file. Without one, give each job a scrape job of its own.
groups:
  - name: halocline
    rules:
      # The window is shorter than the default --timeout, after which a job that waits for a neighbour ends by itself.
      # Lengthen it for a solver whose steps take longer.
      - alert: HaloclineJobStalled
        expr: |
          count by (job, run) (
            halocline_cycles_total == halocline_cycles_total offset 30s
            and min_over_time(halocline_measuring[30s]) == 1
          )
        labels:
          severity: critical
        annotations:
          summary: "{{ $value }} ranks of run {{ $labels.run }} have completed no step for 30 s."
          description: Look for a rank that is stopped, swapping or stuck in a callback. The others wait for it.

      - record: rank:halocline_wait_seconds:mean1m
        expr: |
          rate(halocline_phase_seconds_sum{phase="wait"}[1m])
          / (rate(halocline_phase_seconds_count{phase="wait"}[1m]) > 0)

      # All ranks step at the pace of the slowest, so it is known by this: the others wait, and it does not.
      # It waits less than a quarter as long as the median rank, which waits for over a fifth of each step.
      - alert: HaloclineRankStraggling
        expr: |
          4 * rank:halocline_wait_seconds:mean1m < on (job, run) group_left () (
            quantile by (job, run) (0.5, rank:halocline_wait_seconds:mean1m)
            > 0.2 / avg by (job, run) (rate(halocline_cycles_total[1m]))
          )
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: Rank {{ $labels.rank }} of run {{ $labels.run }}, at {{ $labels.instance }}, holds the others up.
          description: It may have more cells, share its cores or its GPU, or be throttled.

      - alert: HaloclineFellBackToStaging
        expr: |
          count by (job, run) (
            halocline_transport_info{transport="staged"}
            and on (job, run, instance) halocline_transport_automatic == 1
          )
        labels:
          severity: warning
        annotations:
          summary: Run {{ $labels.run }} copies its halos through host memory, which nobody asked for.
          description: halocline doctor says why direct was not chosen. To accept it, give --transport staged.
