apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: garblekit-store
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 20Gi}
---
# It holds the store's anchor. Never restore it from a snapshot.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: garblekit-state
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
# This runs once. A server that made its own store would forget all bans and budgets whenever the volume was missing.
apiVersion: batch/v1
kind: Job
metadata:
  name: garblekit-create-store
spec:
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: garblekit
          image: garblekit:0.1.0
          args:
            - store
            - create
            - --store=/var/lib/garblekit-store/store
            - --store-key=/etc/garblekit/secrets/store-key
          volumeMounts:
            - {name: secrets, mountPath: /etc/garblekit/secrets, readOnly: true}
            - {name: store, mountPath: /var/lib/garblekit-store}
            - {name: state, mountPath: /var/lib/garblekit}
      volumes:
        - name: secrets
          secret: {secretName: garblekit-secrets, defaultMode: 0440}
        - name: store
          persistentVolumeClaim: {claimName: garblekit-store}
        - name: state
          persistentVolumeClaim: {claimName: garblekit-state}
