"""Runs moto on a free loopback port, which it prints, until stdin closes."""

import logging
import sys

from moto.ec2.models.instances import Instance
from moto.ec2.models.security_groups import SecurityGroupRule
from moto.server import ThreadedMotoServer

# moto stores two things that it leaves out of its answers, and Terraform would plan them again and again:
# the description of a rule that names a group, and the groups that an instance got through its interface.
SecurityGroupRule.description = property(lambda rule: (rule.ip_range or rule.source_group).get("Description"))
prepare_interfaces = Instance.prep_nics


def prepare_and_adopt_groups(instance, *args, **kwargs):
    prepare_interfaces(instance, *args, **kwargs)
    instance.security_groups = list(instance.nics[0].group_set)


Instance.prep_nics = prepare_and_adopt_groups

logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
