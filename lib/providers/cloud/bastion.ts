/** sshd drops connections beyond ten that have yet to log in, and a deploy opens one for each node. */
export const MANY_CONNECTIONS = `#cloud-config
write_files:
  - path: /etc/ssh/sshd_config.d/10-kubeup.conf
    content: |
      MaxStartups 200
`;
