apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hopsweep
resources: [namespace.yaml, secret.yaml, coordinator.yaml, worker.yaml]
images:
  - name: hopsweep
    newName: registry.example/hopsweep # where you pushed it
    newTag: v0.1.0
