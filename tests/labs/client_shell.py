"""Runs in the lab's Python: the real `openstack` shell, kept alive because it takes seconds to start.

Each line of input is a command's words in JSON. Each line of output is its status, output and errors.
"""

import io
import json
import logging
import sys

from openstackclient.shell import OpenStackShell

replies = sys.stdout
sys.stdout, sys.stderr = output, errors = io.StringIO(), io.StringIO()
shell = OpenStackShell()
# The first command sets the shell up and logs in. The rest run as they do in its interactive mode.
if shell.run(["token", "issue"]):
    print(errors.getvalue(), file=sys.__stderr__)
    sys.exit(1)
logging.getLogger("openstack").setLevel(logging.ERROR)

for line in sys.stdin:
    for stream in (output, errors):
        stream.seek(0)
        stream.truncate()
    try:
        status = shell.run_subcommand(json.loads(line))
    except (Exception, SystemExit) as error:  # noqa: BLE001 (the test that asked reports it)
        status = 1
        errors.write(repr(error))
    print(json.dumps([status, output.getvalue(), errors.getvalue()]), file=replies, flush=True)
