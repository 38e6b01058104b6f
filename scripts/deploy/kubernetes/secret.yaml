# The coordinator makes the token, and docs/deploy.md shows how to patch it in. Applying this again leaves it there.
apiVersion: v1
kind: Secret
metadata:
  name: worker-token
type: Opaque
