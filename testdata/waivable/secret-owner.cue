package regions

secrets: tickets: sealed: encryptedData: key: "AgBub3QgYSByZWFsIHZhbHVl"
// then
secrets: tickets: external: {store: "vault", keys: key: key: "tickets"}
