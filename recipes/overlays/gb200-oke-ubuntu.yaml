# Oracle's GPU images come tuned, so there is no nodewright package here.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: gb200-oke-ubuntu
spec:
  base: gb200-oke
  criteria:
    service: oke
    accelerator: gb200
    os: ubuntu
  mixins: [os-ubuntu]
