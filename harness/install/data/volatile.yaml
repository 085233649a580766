# What a chart may make up afresh at each render, such as a password, a certificate or the checksum of either.
# It is left out of the digest of a render, which could otherwise hold on one machine only.
ofKinds:
  Secret: [data, stringData]
annotations: ["*checksum/*"]
fields: [caBundle]
