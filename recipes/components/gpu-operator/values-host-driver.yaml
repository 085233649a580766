# For node images that come with the driver and the container toolkit.
driver:
  enabled: false
toolkit:
  enabled: false
