// Out: one row with the number of removed works, and the serial number of the last removal or 0.
MATCH (work:VasariRemovedWork)
RETURN count(work) AS work_count, coalesce(max(work.vasari_removal), 0) AS last_removal_number
