apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata:
  name: kgateway-crds
spec:
  timeouts:
    assert: 5m
  steps:
    - name: ready
      try:
        - assert:
            resource:
              apiVersion: apiextensions.k8s.io/v1
              kind: CustomResourceDefinition
              metadata:
                name: gatewayparameters.gateway.kgateway.dev
              status:
                (conditions[?type == 'Established'].status): ["True"]
