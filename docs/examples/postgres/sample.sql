-- Five entities with 1,500 rows between them, two of which cannot be loaded yet.
CREATE TABLE entities (name text PRIMARY KEY, loads integer NOT NULL DEFAULT 0);
CREATE TABLE staging (entity text, amount text);
CREATE TABLE ledger (entity text, amount numeric);
CREATE MATERIALIZED VIEW totals AS SELECT count(*) AS rows, sum(amount) AS amount FROM ledger;

INSERT INTO entities VALUES ('Berlin'), ('Cork'), ('L''Aquila'), ('Oslo'), ('São Paulo');
INSERT INTO staging
SELECT name, '2.50'
FROM (SELECT name, row_number() OVER (ORDER BY name) AS place FROM entities) AS numbered,
     generate_series(1, 100 * place);

-- Cork fails on a decimal comma.
UPDATE staging SET amount = '2,50' WHERE entity = 'Cork';

-- Oslo hangs behind a transaction that nobody ended. This needs max_prepared_transactions above 0.
BEGIN;
UPDATE entities SET loads = loads WHERE name = 'Oslo';
PREPARE TRANSACTION 'forgotten';
