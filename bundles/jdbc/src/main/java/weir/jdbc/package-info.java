/** Reads and writes the tables of a database, through JDBC. */
@NullMarked
package weir.jdbc;

import org.jspecify.annotations.NullMarked;
