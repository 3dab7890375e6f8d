#!/bin/bash
# Prints what tells this boot from the next, and the mark of a reboot. With MARK it first writes that, or removes it.
file=/var/lib/kubeup/reboot
if [[ -n ${MARK-} ]]; then write_file $file <<<"$MARK"; elif [[ -v MARK ]]; then rm -f $file; fi

# A container has its host's boot id, so the start of its first process counts too.
echo "$(</proc/sys/kernel/random/boot_id)/$(awk '{ print $22 }' /proc/1/stat)"
if [[ -e $file ]]; then cat $file; fi
