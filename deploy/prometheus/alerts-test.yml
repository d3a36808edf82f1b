# promtool test rules deploy/prometheus/alerts-test.yml
rule_files:
  - alerts.yml
evaluation_interval: 10s

tests:
  - name: A job that stops stepping is stalled, unless it is warming up, lingering or gone
    interval: 10s
    input_series:
      - series: 'halocline_cycles_total{job="halocline",run="stuck",instance="stuck:0",rank="0"}'
        values: 0+100x6 600x12
      - series: 'halocline_measuring{job="halocline",run="stuck",instance="stuck:0",rank="0"}'
        values: 1x19
      - series: 'halocline_cycles_total{job="halocline",run="stuck",instance="stuck:1",rank="1"}'
        values: 0+100x6 600x12
      - series: 'halocline_measuring{job="halocline",run="stuck",instance="stuck:1",rank="1"}'
        values: 1x19
      - series: 'halocline_cycles_total{job="halocline",run="fine",instance="fine:0",rank="0"}'
        values: 0+1x19
      - series: 'halocline_measuring{job="halocline",run="fine",instance="fine:0",rank="0"}'
        values: 1x19
      - series: 'halocline_cycles_total{job="halocline",run="warming",instance="warming:0",rank="0"}'
        values: 0x9 1+1x9
      - series: 'halocline_measuring{job="halocline",run="warming",instance="warming:0",rank="0"}'
        values: 0x9 1x9
      - series: 'halocline_cycles_total{job="halocline",run="lingering",instance="lingering:0",rank="0"}'
        values: 0+100x6 600x12
      - series: 'halocline_measuring{job="halocline",run="lingering",instance="lingering:0",rank="0"}'
        values: 1x6 0x12
      - series: 'halocline_cycles_total{job="halocline",run="gone",instance="gone:0",rank="0"}'
        values: 0+100x6 stale
      - series: 'halocline_measuring{job="halocline",run="gone",instance="gone:0",rank="0"}'
        values: 1x6 stale
    alert_rule_test:
      - eval_time: 80s
        alertname: HaloclineJobStalled
        exp_alerts: []
      - eval_time: 90s
        alertname: HaloclineJobStalled
        exp_alerts:
          - exp_labels: {severity: critical, job: halocline, run: stuck}
            exp_annotations:
              summary: 2 ranks of run stuck have completed no step for 30 s.
              description: Look for a rank that is stopped, swapping or stuck in a callback. The others wait for it.

  # Each step takes 10 ms. In "uneven" the ranks wait for 6, 6 and 0.1 ms; in "even" for 6 and 5; in "brief" for 0.5 and 0.01.
  - name: The rank for which the others wait long is a straggler
    interval: 10s
    input_series:
      - series: 'halocline_cycles_total{job="halocline",run="uneven",instance="uneven:0",rank="0"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_count{job="halocline",run="uneven",instance="uneven:0",rank="0",phase="wait"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_sum{job="halocline",run="uneven",instance="uneven:0",rank="0",phase="wait"}'
        values: 0+6x30
      - series: 'halocline_cycles_total{job="halocline",run="uneven",instance="uneven:1",rank="1"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_count{job="halocline",run="uneven",instance="uneven:1",rank="1",phase="wait"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_sum{job="halocline",run="uneven",instance="uneven:1",rank="1",phase="wait"}'
        values: 0+6x30
      - series: 'halocline_cycles_total{job="halocline",run="uneven",instance="uneven:2",rank="2"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_count{job="halocline",run="uneven",instance="uneven:2",rank="2",phase="wait"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_sum{job="halocline",run="uneven",instance="uneven:2",rank="2",phase="wait"}'
        values: 0+0.1x30
      - series: 'halocline_cycles_total{job="halocline",run="even",instance="even:0",rank="0"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_count{job="halocline",run="even",instance="even:0",rank="0",phase="wait"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_sum{job="halocline",run="even",instance="even:0",rank="0",phase="wait"}'
        values: 0+6x30
      - series: 'halocline_cycles_total{job="halocline",run="even",instance="even:1",rank="1"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_count{job="halocline",run="even",instance="even:1",rank="1",phase="wait"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_sum{job="halocline",run="even",instance="even:1",rank="1",phase="wait"}'
        values: 0+5x30
      - series: 'halocline_cycles_total{job="halocline",run="brief",instance="brief:0",rank="0"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_count{job="halocline",run="brief",instance="brief:0",rank="0",phase="wait"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_sum{job="halocline",run="brief",instance="brief:0",rank="0",phase="wait"}'
        values: 0+0.5x30
      - series: 'halocline_cycles_total{job="halocline",run="brief",instance="brief:1",rank="1"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_count{job="halocline",run="brief",instance="brief:1",rank="1",phase="wait"}'
        values: 0+1000x30
      - series: 'halocline_phase_seconds_sum{job="halocline",run="brief",instance="brief:1",rank="1",phase="wait"}'
        values: 0+0.01x30
    alert_rule_test:
      - eval_time: 1m
        alertname: HaloclineRankStraggling
        exp_alerts: []
      - eval_time: 4m
        alertname: HaloclineRankStraggling
        exp_alerts:
          - exp_labels: {severity: warning, job: halocline, run: uneven, instance: "uneven:2", rank: "2", phase: wait}
            exp_annotations:
              summary: Rank 2 of run uneven, at uneven:2, holds the others up.
              description: It may have more cells, share its cores or its GPU, or be throttled.

  - name: Staging is a fallback only if nobody asked for it
    interval: 10s
    input_series:
      - series: 'halocline_transport_info{job="halocline",run="fallen",instance="fallen:0",rank="0",transport="staged",device="cuda"}'
        values: 1x3
      - series: 'halocline_transport_automatic{job="halocline",run="fallen",instance="fallen:0",rank="0"}'
        values: 1x3
      - series: 'halocline_transport_info{job="halocline",run="asked",instance="asked:0",rank="0",transport="staged",device="cuda"}'
        values: 1x3
      - series: 'halocline_transport_automatic{job="halocline",run="asked",instance="asked:0",rank="0"}'
        values: 0x3
      - series: 'halocline_transport_info{job="halocline",run="direct",instance="direct:0",rank="0",transport="direct",device="cuda"}'
        values: 1x3
      - series: 'halocline_transport_automatic{job="halocline",run="direct",instance="direct:0",rank="0"}'
        values: 1x3
    alert_rule_test:
      - eval_time: 20s
        alertname: HaloclineFellBackToStaging
        exp_alerts:
          - exp_labels: {severity: warning, job: halocline, run: fallen}
            exp_annotations:
              summary: Run fallen copies its halos through host memory, which nobody asked for.
              description: halocline doctor says why direct was not chosen. To accept it, give --transport staged.
