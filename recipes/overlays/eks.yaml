apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: eks
spec:
  criteria:
    service: eks
  componentRefs:
    - name: aws-ebs-csi-driver
      valuesFile: components/aws-ebs-csi-driver/values.yaml
    - name: aws-efa
      valuesFile: components/aws-efa/values.yaml
    # EKS has no default storage class until the EBS driver brings one.
    - name: kube-prometheus-stack
      dependencyRefs: [aws-ebs-csi-driver]
