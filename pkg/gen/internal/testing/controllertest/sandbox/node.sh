# Runs a command where a kubelet and containerd can change nothing of the machine. RunAsNode starts this script as
# the first process of new network, mount, PID, IPC, UTS and cgroup namespaces.
# Arguments: the suite's folder, the names of the cgroup hierarchies, and the command.
dir=$1 hierarchies=$2
shift 2
[ $$ = 1 ]
hostname node
# mount and umount get -n, without which they would make a folder in the machine's /run.

# In the new cgroup namespace, the root of each hierarchy is the child that RunAsNode made.
umount -n --lazy /sys
mount -n -t sysfs sysfs /sys
mount -n -t tmpfs tmpfs /sys/fs/cgroup
for name in $hierarchies; do
  mkdir "/sys/fs/cgroup/${name#name=}"
  mount -n -t cgroup -o "$name" cgroup "/sys/fs/cgroup/${name#name=}"
done

mount -n -t tmpfs tmpfs /run
# The size is only a limit. The pods of Agones's chart request 10 GB of disk each.
mount -n -t tmpfs -o size=100g tmpfs /var/lib
mkdir "$dir/log"
mount -n --bind "$dir/log" /var/log

# The kubelet writes these settings of the whole machine, unless it reads the values that it wants.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  file=$(mktemp /run/setting.XXXXXX)
  echo "${setting#*=}" >"$file"
  mount -n --bind "$file" "/proc/sys/${setting%=*}"
done

mount -n --make-rshared /
touch /run/fleetgen-node
# The shell stays, to collect the processes that containerd leaves to the first process.
"$@"
exit
