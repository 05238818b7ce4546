# This stands in for the Agones chart. It makes only the allocator's Secrets,
# from the same values and with the same keys.
apiVersion: v2
name: agones
version: 1.59.0
