apiVersion: v1
kind: Namespace
metadata:
  name: hopsweep
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# Only hopsweep's own pods reach each other. kubectl's exec and port-forward are not affected.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: hopsweep
spec:
  podSelector: &ours
    matchLabels: {app.kubernetes.io/name: hopsweep}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: *ours
