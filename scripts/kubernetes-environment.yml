# A control plane with no nodes, and kubectl. The tests of deploy/kubernetes install it.
channels:
  - conda-forge
dependencies:
  - etcd
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
