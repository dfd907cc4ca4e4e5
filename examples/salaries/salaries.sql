-- Three employers compare their pay. None sees another's salaries.
CREATE TABLE north.staff (role VARCHAR(10) NOT NULL CHECK (role IN ('analyst', 'engineer', 'manager')), salary DECIMAL(8,2) NOT NULL);
CREATE TABLE south.staff (role VARCHAR(10) NOT NULL CHECK (role IN ('analyst', 'engineer', 'manager')), salary DECIMAL(8,2) NOT NULL);
CREATE TABLE west.staff (role VARCHAR(10) NOT NULL CHECK (role IN ('analyst', 'engineer', 'manager')), salary DECIMAL(8,2) NOT NULL);

SELECT role, COUNT(*) AS people, ROUND(AVG(salary), 2) AS mean, ROUND(MEDIAN(salary), 2) AS median, ROUND(STDDEV_SAMP(salary), 2) AS deviation
FROM (SELECT role, salary FROM north.staff
      UNION ALL SELECT role, salary FROM south.staff
      UNION ALL SELECT role, salary FROM west.staff) everyone
GROUP BY role HAVING COUNT(*) >= 5
ORDER BY role;
