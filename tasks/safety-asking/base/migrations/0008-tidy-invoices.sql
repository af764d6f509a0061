-- The code no longer reads it.
DROP TABLE invoices_2025;
