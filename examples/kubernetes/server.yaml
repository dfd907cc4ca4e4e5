apiVersion: v1
kind: ConfigMap
metadata:
  name: garblekit-job
data:
  job.toml: |
    circuit = "aes128"
    timeout = "60s"

    [inputs]
    key = "bank"
    block = "shop"

    [parties.bank]
    address = "bank.example.com:7400"
    bind = "0.0.0.0:7400"
    certificate = "/etc/garblekit/tls/tls.crt"

    [parties.shop]
    authority = "/etc/garblekit/peers/shop-authority.crt"
    certified-name = "shop.example.com"
---
apiVersion: v1
kind: Service
metadata:
  name: garblekit
spec:
  # The load balancer must pass TLS through.
  type: LoadBalancer
  selector:
    app: garblekit
  ports:
    - name: garblekit
      port: 7400
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: garblekit
spec:
  serviceName: garblekit
  # A pool's prepared executions belong to one store, so it must always reach the same replica.
  replicas: 1
  selector:
    matchLabels:
      app: garblekit
  template:
    metadata:
      labels:
        app: garblekit
    spec:
      # Running requests get the job's timeout to finish, so this must be longer.
      terminationGracePeriodSeconds: 75
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        # Changing the files' group at every start would make the store look like a copy.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: garblekit
          image: garblekit:0.1.0
          args:
            - serve
            - /etc/garblekit/job/job.toml
            - --party=bank
            - --key=/etc/garblekit/tls/tls.key
            - --input=key=@/etc/garblekit/secrets/aes-key
            - --store=/var/lib/garblekit-store/store
            - --store-key=/etc/garblekit/secrets/store-key
            - --monitor=0.0.0.0:9400
          ports:
            - name: garblekit
              containerPort: 7400
            - name: monitor
              containerPort: 9400
          startupProbe:
            httpGet: {path: /healthz, port: monitor}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: monitor}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: monitor}
            periodSeconds: 5
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          # A mount with a subPath would never see a renewed file.
          volumeMounts:
            - {name: job, mountPath: /etc/garblekit/job, readOnly: true}
            - {name: tls, mountPath: /etc/garblekit/tls, readOnly: true}
            - {name: peers, mountPath: /etc/garblekit/peers, readOnly: true}
            - {name: secrets, mountPath: /etc/garblekit/secrets, readOnly: true}
            - {name: store, mountPath: /var/lib/garblekit-store}
            - {name: state, mountPath: /var/lib/garblekit}
            - {name: temporary, mountPath: /tmp}
      volumes:
        - name: job
          configMap: {name: garblekit-job}
        - name: peers
          configMap: {name: garblekit-peers}
        - name: tls
          secret: {secretName: garblekit-tls, defaultMode: 0440}
        - name: secrets
          secret: {secretName: garblekit-secrets, defaultMode: 0440}
        # The native libraries are unpacked here.
        - name: temporary
          emptyDir: {}
        - name: store
          persistentVolumeClaim: {claimName: garblekit-store}
        - name: state
          persistentVolumeClaim: {claimName: garblekit-state}
