# Every key that Kismatic deprecated or removed, with its habit of a tab before a comment.
cluster:
  name: Old_Shop
  admin_password: hunter2-admin	# for the dashboard
  allow_package_installation: no
  package_repository_urls: https://ops:hunter2-packages@packages.example.com/
  disconnected_installation: yes
  disable_registry_seeding: true
  networking:
    type: routed		# or overlay
    pod_cidr_block: 172.16.0.0/16
    service_cidr_block: 172.17.0.0/16
    policy_enabled: true
	# a comment of its own
  certificates:
    expiry: 17520h
  ssh:
    user: root
    ssh_key: /root/.ssh/id_rsa
    ssh_port: 22
docker:
  storage:
    direct_lvm:
      enabled: true
      block_device: /dev/sdb
      enable_deferred_deletion: false
docker_registry:
  setup_internal: true
  address: registry.example.com
  port: 8443
features:
  package_manager:
    enabled: true
add_ons:
  heapster:
    options:
      heapster_replicas: 2
      influxdb_pvc_name: influx
  dashbard:
    disable: true
etcd:
  expected_count: 1
  nodes:
  - host: Box_1
    ip: 10.0.0.11
master:
  expected_count: 1
  nodes:
  - host: Box_1
    ip: 10.0.0.11
  load_balanced_fqdn: api.example.com
  load_balanced_short_name: api
worker:
  expected_count: 1
  nodes:
  - host: box-2
    ip: 10.0.0.12
