# Written by fleetgen promote and rollback. Commit this file, and do not edit it.
version: 1
revisions:
- revision: 3934e28da9
- revision: 2bef8802eb
- revision: 38098f15ac
