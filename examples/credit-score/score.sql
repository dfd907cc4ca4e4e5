-- A bureau has a linear model, and a lender has applicants. The lender gets a score for each.
CREATE TABLE bureau.weights (base DECIMAL(5,1) NOT NULL, per_thousand DECIMAL(4,2) NOT NULL,
                             per_debt DECIMAL(4,2) NOT NULL, per_default DECIMAL(4,1) NOT NULL);
CREATE TABLE lender.applicants (id INTEGER PRIMARY KEY CHECK (id > 0),
                                income DECIMAL(9,2) NOT NULL CHECK (income >= 0),
                                debt DECIMAL(9,2) CHECK (debt >= 0),
                                defaults INTEGER NOT NULL CHECK (defaults BETWEEN 0 AND 15));

SELECT a.id,
       ROUND(w.base + 0.001 * (w.per_thousand * a.income + w.per_debt * COALESCE(a.debt, 0)) + w.per_default * a.defaults) AS score
FROM lender.applicants a CROSS JOIN bureau.weights w;
