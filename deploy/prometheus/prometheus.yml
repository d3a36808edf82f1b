# Scrapes every job that is started with --metrics-targets deploy/prometheus/targets/NAME.json.
# Paths are relative to this file.
global:
  # A job may last only seconds. For jobs of hours, 5s to 10s is enough.
  scrape_interval: 1s
  evaluation_interval: 2s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: halocline
    file_sd_configs:
      - files: [targets/*.json]
        # On a network file system nothing tells Prometheus that another host has written a file.
        refresh_interval: 5s
