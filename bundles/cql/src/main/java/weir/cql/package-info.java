/** The CQL language. */
@NullMarked
package weir.cql;

import org.jspecify.annotations.NullMarked;
