storage: ./storage
web:
  title: Spokeworks Registry
  gravatar: false
  rateLimit: { windowMs: 1000, max: 10000 }
auth:
  htpasswd:
    file: ./htpasswd
    max_users: -1
uplinks: {}
packages:
  "**":
    access: $authenticated
    publish: $authenticated
    unpublish: $authenticated
security:
  web:
    sign:
      expiresIn: 7d
middlewares:
  audit:
    enabled: false
# The defaults allow too few requests for a crawl.
userRateLimit:
  windowMs: 1000
  max: 10000
log: { type: stdout, format: pretty, level: warn }
