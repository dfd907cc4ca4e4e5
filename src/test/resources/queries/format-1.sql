-- A bank knows its customers' segments, and a shop knows what they have bought.
CREATE TABLE alice.customers (email VARCHAR(60) PRIMARY KEY,
                              segment VARCHAR(8) NOT NULL CHECK (segment IN ('gold', 'silver', 'trial')));
CREATE TABLE bob.purchases (email VARCHAR(60), amount DECIMAL(9,2), bought DATE NOT NULL);

SELECT c.segment, COUNT(*) AS orders, SUM(p.amount) AS spend
FROM alice.customers c JOIN bob.purchases p ON c.email = p.email
WHERE p.bought >= DATE '2026-01-01'
GROUP BY c.segment HAVING COUNT(*) >= 1;
