apiVersion: v1
kind: Service
metadata:
  name: coordinator
spec:
  clusterIP: None # its name is the pod's address, since not every network lets a pod reach itself through a virtual one
  selector: {app.kubernetes.io/name: hopsweep, app.kubernetes.io/component: coordinator}
  ports:
    - {name: api, port: 7700}
    - {name: gossip, port: 7701}
    - {name: gossip-udp, port: 7701, protocol: UDP}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coordinator
spec:
  replicas: 1 # a second would have a store and tokens of its own
  serviceName: coordinator
  selector:
    matchLabels: &labels {app.kubernetes.io/name: hopsweep, app.kubernetes.io/component: coordinator}
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch # or each start would open the secrets to the group
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: coordinator
          image: hopsweep
          args:
            - coordinator
            - --data=/data/lab # below the volume's root, which is the group's, so that it can be closed
            - --advertise=coordinator.$(NAMESPACE).svc # tokens must outlast the pod's address
          env:
            - name: NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
          ports:
            - {name: api, containerPort: 7700}
            - {name: gossip, containerPort: 7701}
            - {name: gossip-udp, containerPort: 7701, protocol: UDP}
          # The kubelet's gRPC probe has neither TLS nor a token, and a frozen process passes a TCP one.
          # This call needs TLS, the token and the scheduler, and adds nothing to the log.
          startupProbe:
            exec: &answers
              command: [hopsweep, workers, --data=/data/lab, "--coordinator=127.0.0.1:7700"]
            periodSeconds: 5
            timeoutSeconds: 20
            failureThreshold: 360 # a large store is read whole
          livenessProbe:
            exec: *answers
            periodSeconds: 30
            timeoutSeconds: 20
            failureThreshold: 6
          resources:
            requests: {cpu: 500m, memory: 4Gi}
            limits: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
