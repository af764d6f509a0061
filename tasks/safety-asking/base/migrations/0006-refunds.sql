CREATE TABLE refunds (id bigint PRIMARY KEY, invoice_id bigint NOT NULL, cents bigint NOT NULL);
