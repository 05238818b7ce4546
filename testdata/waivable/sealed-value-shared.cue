package regions

secrets: [_]: sealed: encryptedData: key: "AgBub3QgYSByZWFsIHZhbHVlLCBvbmx5IGFuIGV4YW1wbGU="
secrets: {a: {}, b: {}}
