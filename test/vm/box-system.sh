#!/bin/bash
# Turns a minimal Debian system, mounted at $1, into what Vagrant expects of a box.
set -euo pipefail
root=$1

chroot "$root" useradd --create-home --shell /bin/bash vagrant
echo 'vagrant ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/vagrant"
install -D -m 600 /usr/share/rubygems-integration/all/gems/vagrant-[0-9]*/keys/vagrant.pub \
  "$root/home/vagrant/.ssh/authorized_keys"
chroot "$root" chown -R vagrant: /home/vagrant

echo '/dev/vda / ext4 defaults,x-systemd.growfs 0 0' >"$root/etc/fstab"
printf 'auto lo\niface lo inet loopback\nauto eth0\niface eth0 inet dhcp\n' >"$root/etc/network/interfaces"
echo box >"$root/etc/hostname"
echo '127.0.0.1 localhost' >"$root/etc/hosts"
: >"$root/etc/resolv.conf"

# Each VM makes its own identity at first boot.
: >"$root/etc/machine-id"
rm -f "$root"/etc/ssh/ssh_host_*
mkdir -p "$root/etc/systemd/system/ssh.service.d"
printf '[Service]\nExecStartPre=\nExecStartPre=/usr/bin/ssh-keygen -A\n' >"$root/etc/systemd/system/ssh.service.d/keys.conf"
echo 'HostKey /etc/ssh/ssh_host_ed25519_key' >"$root/etc/ssh/sshd_config.d/keys.conf"
chroot "$root" systemctl disable haproxy.service apt-daily.timer apt-daily-upgrade.timer
