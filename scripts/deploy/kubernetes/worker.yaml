# A worker has no probe: it takes no traffic, reconnects by itself, and ends if it is refused.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec: # with no replicas, so that applying this again does not undo 'kubectl scale'
  selector: &workers
    matchLabels: &labels {app.kubernetes.io/name: hopsweep, app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30 # a drain takes up to 11
      topologySpreadConstraints: # results are checked only on another node
        - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: *workers}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: hopsweep
          args:
            - worker
            - --token-file=/token/worker.token
            - --host=$(NODE) # two pods on a broken machine must not vouch for each other
            - --threads=$(CPUS) # Go's own reading of the limit is never below 2
            - --gossip=:7701
          env:
            - name: NODE
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
            - name: CPUS
              valueFrom: {resourceFieldRef: {resource: limits.cpu}}
          ports:
            - {name: gossip, containerPort: 7701}
            - {name: gossip-udp, containerPort: 7701, protocol: UDP}
          resources:
            limits: {cpu: "2", memory: 4Gi} # the requests too; trials get half of the memory
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: token, mountPath: /token, readOnly: true}
      volumes:
        - name: token
          secret:
            secretName: worker-token
            items: [{key: worker.token, path: worker.token}] # the pods wait until it has this key
            defaultMode: 0440
