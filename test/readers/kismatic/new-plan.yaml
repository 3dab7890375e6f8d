# Every key of Kismatic 1.12 that is not deprecated.
cluster:
  name: shop
  version: v1.10.5
  disable_package_installation: false
  disconnected_installation: false
  networking:
    pod_cidr_block: 172.16.0.0/16
    service_cidr_block: 172.20.0.0/16
    update_hosts_files: true
    http_proxy: http://proxy.example.com:3128
    https_proxy: http://ops:hunter2-proxy@proxy.example.com:3128
    no_proxy: "*.example.com, 10.0.0.0/8"
  certificates:
    expiry: 17520h
    ca_expiry: 87600h
    apiserver_cert_extra_sans: kube.example.com,203.0.113.9
  ssh:
    user: deployer
    ssh_key: /home/ops/.ssh/shop
    ssh_port: 2222
  kube_apiserver:
    option_overrides:
      event-ttl: 2h
      enable-admission-plugins: AlwaysPullImages,PodSecurityPolicy
      insecure-port: 8080
  kube_controller_manager:
    option_overrides:
      terminated-pod-gc-threshold: 100
  kube_scheduler:
    option_overrides:
      v: 3
  kube_proxy:
    option_overrides:
      conntrack-min: 262144
      proxy-mode: ipvs
  kubelet:
    option_overrides:
      max-pods: 50
  cloud_provider:
    provider: vsphere
    config: /home/ops/vsphere.conf

docker:
  disable: false
  logs:
    driver: json-file
    opts:
      max-size: 50m
      max-file: 3
  storage:
    driver: devicemapper
    opts:
      dm.use_deferred_removal: true
    direct_lvm_block_device:
      path: /dev/sdb
      thinpool_percent: 95
      thinpool_metapercent: 1
      thinpool_autoextend_threshold: 80
      thinpool_autoextend_percent: 20

docker_registry:
  server: registry.example.com:5000
  CA: /home/ops/registry-ca.crt
  username: puller
  password: hunter2-registry

additional_files:
- hosts: [master, worker-2]
  source: /home/ops/motd
  destination: /etc/motd
  skip_validation: true

add_ons:
  cni:
    disable: false
    provider: calico
    options:
      portmap:
        disable: true
      calico:
        mode: overlay
        log_level: warning
        workload_mtu: 1500
        felix_input_mtu: 1440
        ip_autodetection_method: interface=eth1,ens.*
      weave:
        password: hunter2-weave
  dns:
    disable: false
    provider: kubedns
    options:
      replicas: 3
  heapster:
    disable: false
    options:
      heapster:
        replicas: 2
        service_type: ClusterIP
        sink: influxdb:http://influx.example.com:8086?pw=hunter2-sink
      influxdb:
        pvc_name: influx
  metrics_server:
    disable: false
  dashboard:
    disable: false
    options:
      service_type: NodePort
      node_port: 30443
  package_manager:
    disable: false
    provider: helm
    options:
      helm:
        namespace: kube-system
  rescheduler:
    disable: false

etcd:
  expected_count: 1
  nodes:
  - host: etcd-1
    ip: 10.0.0.5

master:
  load_balancer: api.example.com:443
  expected_count: 2
  nodes:
  - host: master-1
    ip: 203.0.113.11
    internalip: 10.0.0.11
  - host: master-2
    ip: 203.0.113.12
    internalip: 10.0.0.12

worker:
  expected_count: 2
  nodes:
  - host: worker-1
    ip: 10.0.0.21
  - host: worker-2
    ip: 10.0.0.22
    labels:
      example.com/gpu: 1.10
    taints:
    - key: gpu
      value: "yes"
      effect: NoSchedule
    kubelet:
      option_overrides:
        max-pods: 20

ingress:
  expected_count: 1
  nodes:
  - host: edge-1
    ip: 10.0.0.31

storage:
  expected_count: 1
  nodes:
  - host: worker-1
    ip: 10.0.0.21

nfs:
  nfs_volume:
  - nfs_host: nas.example.com
    mount_path: /exports/shop
