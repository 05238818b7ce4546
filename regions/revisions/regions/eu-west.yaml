# Written by fleetgen promote and rollback. Commit this file, and do not edit it.
version: 1
revisions:
- revision: 38098f15ac
