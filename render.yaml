# A blueprint for Render. docs/hosting.md has the steps.
services:
  - type: web
    name: yaosc-downtime
    runtime: docker
    # The free plan has no disk, and would lose every campaign.
    plan: starter
    healthCheckPath: /healthz
    # Upgrade when you choose, having read the changelog.
    autoDeployTrigger: "off"
    disk:
      name: data
      mountPath: /data
      sizeGB: 1
    envVars:
      - key: YAOSC_SETUP_CODE
        generateValue: true
      # In megabytes. The disk also holds the backups.
      - key: YAOSC_STORAGE_LIMIT
        value: "200"
