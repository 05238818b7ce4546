// expect: error
// has: [sealed-value-shared]
// why: one ciphertext cannot be opened in two namespaces

package regions

regions: us: clusters: main: server: "https://us.example.com"
secrets: token: sealed: encryptedData: k: "AgBleGFtcGxlIG9ubHk6IHNlYWwgeW91ciBvd24gd2l0aCBrdWJlc2VhbA=="
