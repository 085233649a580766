apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata:
  name: nodewright-customizations
spec:
  timeouts:
    assert: 30m
  steps:
    - name: ready
      try:
        - assert:
            resource:
              apiVersion: skyhook.nvidia.com/v1alpha1
              kind: Skyhook
              metadata:
                name: tuned
              status:
                status: complete
