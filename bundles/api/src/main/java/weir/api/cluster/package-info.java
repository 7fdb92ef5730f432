/**
 * For a program that has a cluster's scheduler run queries. The engine cuts a query into tasks, which pass each other messages of
 * bytes. The host places the tasks, carries the messages, and takes checkpoints that are consistent across all of them.
 */
@Export
@Version("2.0.0")
@NullMarked
package weir.api.cluster;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
