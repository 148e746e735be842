BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('d91a456517c8416aa7ffd617111bbfcf','homework',NULL,'default_course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('2cdcf1b8c42a408995fd9b2a03e6e136','fit-answer','ef1f8534165d4404987125275920e835','SolutionCell');
INSERT INTO "base_cell" VALUES('3dec855688504a4cb9e2677de9e69e30','fit','ef1f8534165d4404987125275920e835','GradeCell');
INSERT INTO "base_cell" VALUES('3a69948d071449d5908ff6cb278fb42f','variance-answer','ef1f8534165d4404987125275920e835','SolutionCell');
INSERT INTO "base_cell" VALUES('83e681ad17f54771be1dc3a5da487a69','variance','ef1f8534165d4404987125275920e835','GradeCell');
INSERT INTO "base_cell" VALUES('382a93b9e2594799bd30a55003e51646','centre-answer','ef1f8534165d4404987125275920e835','SolutionCell');
INSERT INTO "base_cell" VALUES('193a3e6916ab4b1ead579f498b922000','centre','ef1f8534165d4404987125275920e835','GradeCell');
INSERT INTO "base_cell" VALUES('ec0c27453a814dc397de3fcea0d235bf','correlation-answer','ef1f8534165d4404987125275920e835','SolutionCell');
INSERT INTO "base_cell" VALUES('4b469c3d1b6d421d94e63a1b8e65844e','correlation','ef1f8534165d4404987125275920e835','GradeCell');
INSERT INTO "base_cell" VALUES('492f47b8195841f8b34612c43a9e9eaa','cause','ef1f8534165d4404987125275920e835','GradeCell');
INSERT INTO "base_cell" VALUES('566c6af5647f4a4a96b308a8fdfebb3b','cause','ef1f8534165d4404987125275920e835','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('0b9cb7c4a8924f5eb214861f0d966ace','92f6d5ff4050419893a4dcc70a1070fb','2cdcf1b8c42a408995fd9b2a03e6e136',NULL,NULL);
INSERT INTO "comment" VALUES('c283927d6d0848afa83d535e6a98138d','92f6d5ff4050419893a4dcc70a1070fb','3a69948d071449d5908ff6cb278fb42f',NULL,NULL);
INSERT INTO "comment" VALUES('a6225b84bbb744de9e5025354d70a636','92f6d5ff4050419893a4dcc70a1070fb','382a93b9e2594799bd30a55003e51646',NULL,NULL);
INSERT INTO "comment" VALUES('7db76bd6584e4deeaa475f2fe46085ea','92f6d5ff4050419893a4dcc70a1070fb','ec0c27453a814dc397de3fcea0d235bf',NULL,NULL);
INSERT INTO "comment" VALUES('ebdf684bed3c4e11a7329a7b778048d9','92f6d5ff4050419893a4dcc70a1070fb','566c6af5647f4a4a96b308a8fdfebb3b',NULL,'Name a confounder.');
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('d63a3c0b1b134774b08e5c41c327ee08','92f6d5ff4050419893a4dcc70a1070fb','3dec855688504a4cb9e2677de9e69e30',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('8d14cf3f07484bcc9ea3636228c519a5','92f6d5ff4050419893a4dcc70a1070fb','83e681ad17f54771be1dc3a5da487a69',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('69f3c66b638142f3a3946121fb6e2997','92f6d5ff4050419893a4dcc70a1070fb','193a3e6916ab4b1ead579f498b922000',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('1244fc9c87544653b0564b73ee4b8f5c','92f6d5ff4050419893a4dcc70a1070fb','4b469c3d1b6d421d94e63a1b8e65844e',3.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('d25c1df0b905409285e74092d9350e67','92f6d5ff4050419893a4dcc70a1070fb','492f47b8195841f8b34612c43a9e9eaa',NULL,2.0,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('3dec855688504a4cb9e2677de9e69e30',2.0,'code');
INSERT INTO "grade_cells" VALUES('83e681ad17f54771be1dc3a5da487a69',1.0,'code');
INSERT INTO "grade_cells" VALUES('193a3e6916ab4b1ead579f498b922000',1.0,'code');
INSERT INTO "grade_cells" VALUES('4b469c3d1b6d421d94e63a1b8e65844e',3.0,'code');
INSERT INTO "grade_cells" VALUES('492f47b8195841f8b34612c43a9e9eaa',3.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('ef1f8534165d4404987125275920e835','homework','d91a456517c8416aa7ffd617111bbfcf','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('2cdcf1b8c42a408995fd9b2a03e6e136');
INSERT INTO "solution_cells" VALUES('3a69948d071449d5908ff6cb278fb42f');
INSERT INTO "solution_cells" VALUES('382a93b9e2594799bd30a55003e51646');
INSERT INTO "solution_cells" VALUES('ec0c27453a814dc397de3fcea0d235bf');
INSERT INTO "solution_cells" VALUES('566c6af5647f4a4a96b308a8fdfebb3b');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('ab618d2ea56d4d07a4b365216a586dfb','regbook-start','code',1,'# @title Set up the checks
import regbook

regbook.start("eNq9Vu9P2zwQ/lesfNqkNrKTNG2QpmnqtFevoGUToFcToOI6bmOa2J1/0HWo+9vfcxJKy8aGBNtH+3znu+d57uzbgBoj5rLi0gYHQaEqvlJ6EXSCL44bK5Q0wcH5bSBysM6EBYMVtuSwIiH6ICyyBUelkBwsSyWkhfNRiDvBSgtruQwOZrQ0vBOwgrOFDxYYpjSfVCrnZXDZCTT/4oTmPgMw3278USUY92fBbFXJNZUMrsQhxph0Ajo1qnQWdgjvErirEHm+c1XRpHEe/FcIVqAbqgWdlhwJU2ernGVQ51vI+B2aKV25kiLNaW7Q1UXQWtF3tNQ8F8wqfRFchT5TKs2Ka5/kXg2wXAjpARrV604gaeUROj468XhxXdXZMADTA1goB0Egnge4opY3EQu6BKfzCAzSVdP6ovNkEKZJNOj1SRJlnThM44i060tAyjBa8nyyE0i6soTIWiv9i7AkzBIckzQhGe53cBgPkijOMpxmg4GP2/hPmHJeFi2sWq3udgawonIxyflMMMG3hzbgWwlj6YI3ummR+NpVsruG2ituDJ37rc/KAehzDRs8RzUmSElUAxui03ue0Fxxg0o+s0jN0NV34AIK59xXV4K3kvvCBa0USsMecN1tlXmn2RPr8jUCsDi6cBGOaX1RfWjzYvzWvk/kt0uiMErTHsY9nETARNTrZ1mv309Jv/c8hvuDjKQ4iXG/B3Fx1I+yGPeSXpSkz6N4A+7tRKhby/fmPcRRQ55Z+o7yjPmWqyExOyOC/HpEbOP+0fmw39LbO+/5PvVjA7JmvCz3sCYdsof2IAkT6J26N1OwgBTzlqpNjeqWNwaZVXK7dBJOchg02+SmCgqi8jcNlYsbkfO8O1135Q9t1RrRdI1kiMau+rhGuW8io5CTvmfQGo4tYfSjqzxXszfkyU3102Z60DzPQbIfhxkhOItB/i+K445qGUhJ72o2DtGw3kMUNYGfLtUmWP5KLkOqNV2/OvcOyL+BKA3x5evXf1PET8jmCaTED0jpev+ujxRDjD8n7x2KlNa8pP4DssNT0syWfeMdT/FveNpxellCrHaP87Fz6z3wH+DTAZnn3DAtlo0xoMgIOYdvSoM72Esu57ZocX4UKerMrpZ7oGW/9fZRaJp8t8j8PXU+LME/kbloy49wlPgZJCyfOF3eKWgmyvb99NMmZObGQ/VPRpgcGRaNb1h1djg6WZGRSMjw+l8zPj1zo0/q29H7z1+PrtnheLiKRsNkPbw+M+PruTv+pKKj9wxso8PxehWDDQ+v52b8beGO36k3fpb5TyGFB49s/ge77qar")','11a0b4100703bd31254dd6d543d0aa27','ef1f8534165d4404987125275920e835');
INSERT INTO "source_cell" VALUES('6cec689f1d374562aad8913e53189c8c','fit-answer','code',0,'score_model = ...','3e6ae0a56ef5b90512c186cd21bb08db','ef1f8534165d4404987125275920e835');
INSERT INTO "source_cell" VALUES('c4c0924cf93a4216bc2a2dd8dfbc0939','fit','code',1,'regbook.check("fit")  # 2 points','be36a0e23bab676b1e8ac250cd3517cd','ef1f8534165d4404987125275920e835');
INSERT INTO "source_cell" VALUES('ec9b363e90aa407897d530c71bea3cb3','variance-answer','code',0,'variance = ...','6d446fd450b2257366e207c9df886d3f','ef1f8534165d4404987125275920e835');
INSERT INTO "source_cell" VALUES('dd1f723b24dc45d8a523250024f7e51e','variance','code',1,'regbook.check("variance")  # 1 point','e0434e25704dc17664cf2048dfde6539','ef1f8534165d4404987125275920e835');
INSERT INTO "source_cell" VALUES('9d488cb5d3da4fc3a4f6832659657cd8','centre-answer','code',0,'def centred(values):
    return ...','5eea4c7b7b346ad1b275437f0a1e699c','ef1f8534165d4404987125275920e835');
INSERT INTO "source_cell" VALUES('6ecd20c3d3374de2aa363db33062c7bf','centre','code',1,'regbook.check("centre")  # 1 point','5d79599f52fff4ece80a585d25edfd08','ef1f8534165d4404987125275920e835');
INSERT INTO "source_cell" VALUES('3fb0b74c5f7a467db6d470dbf52cccd8','correlation-answer','code',0,'correlation = ...','21d0b03b6afefd9ee25e35fd10118079','ef1f8534165d4404987125275920e835');
INSERT INTO "source_cell" VALUES('e47ef8331c104b7f93b50334c8b029e6','correlation','code',1,'regbook.check("correlation")  # 3 points
### BEGIN HIDDEN TESTS
regbook.check("correlation", "eNqtUtuugjAQ/BXSZyDFC6i/cXwz5qTAIo2l1V5CTgz/fqZ4ib6b8LI7O7M7U25MOCdPeiDt2Y71ZqDR2DNL2TWQ89Jox3aHG5Mt0MZYS0rELga89IrQXeXJvqfkE7wYqT2oy5ynbLTSe9Js1wnlKGVNT8056n4oHlNm6RqkpXgM4NsUR41sKM4C9kaRFbrBVp5zzouUidoZFTw6BWUFdvWybeMqbwPFalaKZKHdSDbKfmxFeZY6utuLGn6wkpSax1wvLhA+FGkBvg5DPfMPPN+WG76oylWxLdeAkFgLQAelcLI146OAFo4b9KsMGpNkqX1FURt4Es9oJtAH6bw40z12LYYYsc3cNQjwss7YzOLIgZwTp4jte+kSfB5vcJ9KTDdXbzZzUBxRdKXAjL7f3xqZ9sai9/asPz60f4mXOGD6cnrLilfVuliXfPPd9KbjBEFq5f04tuCLVXQuPf0Gq55CnVT0+L+Q5yDw5xfTPyvdBOg=")
### END HIDDEN TESTS','189d4fb3e48744933b6fad3e3f52fd9e','ef1f8534165d4404987125275920e835');
INSERT INTO "source_cell" VALUES('1e58cdddabb44787a9ed9ceb58cc0790','cause','markdown',0,'*Double-click here and write your answer.*','8bb4972abf71683109932781e43b1b84','ef1f8534165d4404987125275920e835');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('ada',NULL,NULL,NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('acaf33a6bd0d4a2f834ffbc61923db0f','d91a456517c8416aa7ffd617111bbfcf','ada',NULL,NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('92f6d5ff4050419893a4dcc70a1070fb','acaf33a6bd0d4a2f834ffbc61923db0f','ef1f8534165d4404987125275920e835',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
